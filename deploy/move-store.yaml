# Copies the store on a single replica's volume into PostgreSQL. See docs/deploying.md.
apiVersion: batch/v1
kind: Job
metadata:
  name: fleetpulse-move-store
spec:
  backoffLimit: 0
  template:
    spec:
      restartPolicy: Never
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 1000
        runAsGroup: 1000
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: move
          image: YOUR-REPOSITORY:0.1.0
          args: [migrate-store, --data-dir, /var/lib/fleetpulse/store]
          env:
            - name: FLEETPULSE_DATABASE_URL
              valueFrom:
                secretKeyRef: { name: fleetpulse-database, key: url }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: data, mountPath: /var/lib/fleetpulse }
      volumes:
        - name: data
          persistentVolumeClaim: { claimName: fleetpulse }
