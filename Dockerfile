FROM python:3.13-slim AS build
WORKDIR /source
COPY pyproject.toml README.md LICENSE ./
COPY src ./src
RUN python -m venv /opt/hearsay && /opt/hearsay/bin/pip install --no-cache-dir ".[all]"

FROM python:3.13-slim
RUN useradd --create-home --uid 10001 hearsay && install -d -o hearsay /var/cache/hearsay
COPY --from=build /opt/hearsay /opt/hearsay
ENV PATH=/opt/hearsay/bin:$PATH HEARSAY_CACHE_DIR=/var/cache/hearsay PORT=8000
USER 10001
EXPOSE 8000
HEALTHCHECK --interval=30s --timeout=5s --start-period=10s \
    CMD ["python", "-c", "import http.client as h, os; c = h.HTTPConnection('127.0.0.1', int(os.environ['PORT'])); c.request('GET', '/healthz'); exit(c.getresponse().status != 200)"]
CMD ["sh", "-c", "exec hearsay web --host 0.0.0.0 --port \"$PORT\""]
