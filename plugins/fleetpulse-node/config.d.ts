export interface Config {
  fleetpulse?: {
    /**
     * The gateway's GraphQL endpoint, such as https://fleetpulse.example.com/graphql.
     * @visibility backend
     */
    url: string;
    /**
     * A service token of the gateway. Leave it out for a gateway without authentication.
     * @visibility secret
     */
    token?: string;
  };
}
