import '@backstage/cli/asset-types';
import '@backstage/ui/css/styles.css';
import { createRoot } from 'react-dom/client';

const root = document.getElementById('root');
if (!root) throw new Error('The page has no #root element');

// One build holds an app for each frontend system.
const loading =
  localStorage.getItem('frontend') === 'legacy' ? import('./legacyApp') : import('./app');
void loading.then(({ app }) => createRoot(root).render(app));
