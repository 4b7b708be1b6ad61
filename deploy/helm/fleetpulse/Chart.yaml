apiVersion: v2
name: fleetpulse
description: A GraphQL federation gateway for the health of a Kubernetes fleet
type: application
version: 0.1.0
appVersion: 0.1.0
keywords: [graphql, health, multi-cluster]
