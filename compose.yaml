services:
  web:
    build: .
    ports: ["8000:8000"]
    env_file:
      - path: .env
        required: false
    environment:
      HEARSAY_REDIS_URL: redis://redis:6379/0
    depends_on: [redis]
    restart: unless-stopped
  redis:
    image: redis:7-alpine
    command: redis-server --appendonly yes --maxmemory 256mb --maxmemory-policy volatile-lru
    volumes: [redis:/data]
    restart: unless-stopped
volumes:
  redis:
