# One runner. A join token works once, so each further runner is a copy of this with a name and a Secret of its own.
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: holdco-runner
spec:
  replicas: 1
  serviceName: holdco-runner
  selector:
    matchLabels: { app.kubernetes.io/name: holdco-runner }
  template:
    metadata:
      labels: { app.kubernetes.io/name: holdco-runner }
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      terminationGracePeriodSeconds: 60
      securityContext:
        runAsNonRoot: true
        fsGroup: 10001
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: runner
          image: holdco
          args: [runner]
          env:
            - { name: HOLDCO_RUNNER_URL, value: "http://holdco" }
          envFrom:
            - secretRef: { name: holdco-runner }
          resources:
            requests: { cpu: "1", memory: 2Gi }
            limits: { memory: 8Gi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: data, mountPath: /data }
            - { name: home, mountPath: /home/holdco }
            - { name: tmp, mountPath: /tmp }
      volumes:
        - { name: home, emptyDir: {} }
        - { name: tmp, emptyDir: {} }
  volumeClaimTemplates:
    - metadata: { name: data }
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: { storage: 50Gi }
