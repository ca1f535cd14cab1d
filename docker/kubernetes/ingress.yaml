# Give your controller the settings that docs/deployment.md lists for a proxy. These are ingress-nginx's names for them.
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: holdco
  annotations:
    nginx.ingress.kubernetes.io/proxy-body-size: "0"
    nginx.ingress.kubernetes.io/proxy-buffering: "off"
    nginx.ingress.kubernetes.io/proxy-request-buffering: "off"
    nginx.ingress.kubernetes.io/proxy-read-timeout: "900"
spec:
  tls:
    - hosts: [holdco.example.com]
      secretName: holdco-tls
  rules:
    - host: holdco.example.com
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service: { name: holdco, port: { name: http } }
