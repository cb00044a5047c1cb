services:
  - type: web
    name: hearsay
    runtime: docker
    healthCheckPath: /healthz
    envVars:
      - key: HEARSAY_WEB_TRUST_FORWARDED
        value: "1"
      - key: HEARSAY_REDIS_URL
        fromService:
          type: keyvalue
          name: hearsay-store
          property: connectionString
      - key: HEARSAY_LLM_API_KEY
        sync: false
      - key: TAVILY_API_KEY
        sync: false
      - key: QLOO_API_KEY
        sync: false
  - type: keyvalue
    name: hearsay-store
    ipAllowList: []
    maxmemoryPolicy: volatile-lru
