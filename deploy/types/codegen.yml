# The types that the package exports: the schema as a client sees it.
schema:
  - schema.graphql
  # At run time the subgraph library adds these.
  - 'directive @link(url: String!, import: [String!]) on SCHEMA'
  - 'directive @key(fields: String!) repeatable on OBJECT'
  - 'directive @shareable on OBJECT'
generates:
  deploy/types/generated/schema.d.ts:
    plugins: [typescript]
    config:
      enumsAsTypes: true
      strictScalars: true
      avoidOptionals:
        field: true
      scalars:
        DateTime: string
        Quantity: string
