# Servers on a PostgreSQL and a bucket of your own. docs/deployment.md has the steps.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: holdco
resources:
  - servers.yaml
  - ingress.yaml
  # Add this once the Secret `holdco-runner` has a join token.
  # - runner.yaml
images:
  - name: holdco
    newName: registry.example.com/holdco
    newTag: 0.1.0
configMapGenerator:
  - name: holdco
    literals:
      - HOLDCO_PUBLIC_URL=https://holdco.example.com
      - HOLDCO_STORAGE_URL=s3://holdco
      - HOLDCO_S3_REGION=us-east-1
      - HOLDCO_METRICS_ADDRESS=0.0.0.0:9464
      - HOLDCO_DRAIN_SECONDS=300
      # The ingress controller's addresses. With the whole pod network here, any pod could forge a client's.
      # - HOLDCO_TRUSTED_PROXIES=10.0.1.0/24
