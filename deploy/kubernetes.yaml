# Two ways to run Sluice; keep the one that you need. Both read the secret that this makes:
#   kubectl create secret generic sluice --from-file=clickhouse-url --from-file=token
apiVersion: v1
kind: ConfigMap
metadata:
  name: sluice
data:
  kafka.yaml: |
    clickhouse: ${file:/run/secrets/sluice/clickhouse-url}
    admin: { listen: ":8125" }
    pipelines:
      bets: { table: bets, kafka: { servers: "kafka:9092", topics: [bets] } }
  http.yaml: |
    clickhouse: ${file:/run/secrets/sluice/clickhouse-url}
    admin: { listen: ":8125" }
    gateway:
      listen: ":8124"
      token: ${file:/run/secrets/sluice/token}
    pipelines:
      clicks: { table: clicks }
---
# Workers that only read Kafka keep nothing on their disks, so they need no volume, and scale freely.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: sluice-kafka
spec:
  replicas: 2
  selector:
    matchLabels: { app: sluice-kafka }
  template:
    metadata:
      labels: { app: sluice-kafka }
    spec:
      terminationGracePeriodSeconds: 45
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext: { runAsNonRoot: true, runAsUser: 10001, fsGroup: 10001 }
      containers:
        - name: sluice
          image: sluice:latest
          imagePullPolicy: IfNotPresent
          args: [run, /etc/sluice/kafka.yaml]
          ports:
            - { name: admin, containerPort: 8125 }
          startupProbe: { httpGet: { path: /health, port: admin }, periodSeconds: 2, failureThreshold: 60 }
          livenessProbe: { httpGet: { path: /health, port: admin }, timeoutSeconds: 5 }
          readinessProbe: { httpGet: { path: /ready, port: admin }, timeoutSeconds: 5 }
          resources:
            requests: { cpu: "1", memory: 1Gi }
            limits: { memory: 1Gi }
          securityContext: { allowPrivilegeEscalation: false, readOnlyRootFilesystem: true, capabilities: { drop: [ALL] } }
          volumeMounts:
            - { name: config, mountPath: /etc/sluice }
            - { name: secrets, mountPath: /run/secrets/sluice }
            - { name: tmp, mountPath: /tmp }
      volumes:
        - { name: config, configMap: { name: sluice } }
        - { name: secrets, secret: { secretName: sluice } }
        - { name: tmp, emptyDir: {} }
---
# A worker that takes HTTP has accepted messages in its volume, and its own record of idempotency keys.
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: sluice-http
spec:
  replicas: 1
  serviceName: sluice-http
  selector:
    matchLabels: { app: sluice-http }
  template:
    metadata:
      labels: { app: sluice-http }
    spec:
      # A stop drains for up to 40 s. What is left then stays in the volume.
      terminationGracePeriodSeconds: 45
      automountServiceAccountToken: false
      enableServiceLinks: false
      # Otherwise each start would open the state's private files to the group.
      securityContext: { runAsNonRoot: true, runAsUser: 10001, fsGroup: 10001, fsGroupChangePolicy: OnRootMismatch }
      containers:
        - name: sluice
          image: sluice:latest
          imagePullPolicy: IfNotPresent
          args: [run, /etc/sluice/http.yaml]
          ports:
            - { name: http, containerPort: 8124 }
            - { name: admin, containerPort: 8125 }
          startupProbe: { httpGet: { path: /health, port: admin }, periodSeconds: 2, failureThreshold: 60 }
          livenessProbe: { httpGet: { path: /health, port: admin }, timeoutSeconds: 5 }
          readinessProbe: { httpGet: { path: /ready, port: admin }, timeoutSeconds: 5 }
          resources:
            requests: { cpu: "1", memory: 1Gi }
            limits: { memory: 1Gi }
          securityContext: { allowPrivilegeEscalation: false, readOnlyRootFilesystem: true, capabilities: { drop: [ALL] } }
          volumeMounts:
            - { name: config, mountPath: /etc/sluice }
            - { name: secrets, mountPath: /run/secrets/sluice }
            - { name: tmp, mountPath: /tmp }
            - { name: state, mountPath: /var/lib/sluice }
      volumes:
        - { name: config, configMap: { name: sluice } }
        - { name: secrets, secret: { secretName: sluice } }
        - { name: tmp, emptyDir: {} }
  volumeClaimTemplates:
    - metadata: { name: state }
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: { storage: 20Gi }
---
apiVersion: v1
kind: Service
metadata:
  name: sluice-http
spec:
  selector: { app: sluice-http }
  ports:
    - { name: http, port: 8124, targetPort: http }
