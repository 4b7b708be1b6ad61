app:
  title: Fleetpulse example
  baseUrl: http://127.0.0.1:${BACKSTAGE_PORT:-7007}
  packageName: example-app
  extensions:
    # Cards that are listed come first.
    - entity-card:fleetpulse

backend:
  baseUrl: http://127.0.0.1:${BACKSTAGE_PORT:-7007}
  listen:
    host: 127.0.0.1
    port: ${BACKSTAGE_PORT:-7007}
  database:
    client: better-sqlite3
    connection: ':memory:'

auth:
  providers:
    example: {}

permission:
  enabled: true

fleetpulse:
  url: ${FLEETPULSE_URL:-http://127.0.0.1:4000/graphql}
  token: ${FLEETPULSE_TOKEN}

catalog:
  rules:
    - allow: [Component, Group, Location, Resource, User]
  locations:
    # Relative to the backend's folder.
    - { type: file, target: ../catalog.yaml }
  providers:
    fleetpulse:
      defaultOwner: platform
      schedule:
        frequency: { seconds: 5 }
        timeout: { minutes: 1 }
