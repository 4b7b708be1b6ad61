import { createBackend } from '@backstage/backend-defaults';
import { examplePolicy } from './policy';
import { exampleSignIn } from './signIn';

const backend = createBackend();

backend.add(import('@backstage/plugin-app-backend'));
backend.add(import('@backstage/plugin-auth-backend'));
backend.add(import('@backstage/plugin-catalog-backend'));
backend.add(import('@backstage/plugin-permission-backend'));
backend.add(exampleSignIn);
backend.add(examplePolicy);

backend.add(import('backstage-plugin-fleetpulse-backend'));
backend.add(import('backstage-plugin-catalog-backend-module-fleetpulse'));

void backend.start();
