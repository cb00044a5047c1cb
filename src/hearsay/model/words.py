"""What is known of a word before any text is read: whether it is English, a product or a well-known package."""

import re
from functools import cache, cached_property, lru_cache
from pathlib import Path

from hearsay.model.ecosystems import loose_name
from hearsay.model.patterns import pattern


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


GRAMMAR = _words(
    """a about above across after again against all almost already also although always am among an and another any are
    around as at be because been before behind being below between beyond both but by can cannot could currently did do
    does done down during each earlier either else etc even ever every except few finally first following for from
    further had has have having he her here his how however i if in including inside instead into is it its itself just
    last later latest least less like many may me meanwhile might more most much must my near nearly neither never new
    newer newest next no none nor not now of off old older on once one ones only onto or other others otherwise our ours
    out over own past per please plus previous previously prior rather respectively roughly same say several she should
    since so some still such than that the their them then there therefore these they this those though three through
    thus till to too total two under unless unlike until up upon us versus very via vs was we were what when whenever
    where whereas whether which while who whose why will with within without would yes yet you your i'm i've i'd we're
    we've it's that's there's isn't doesn't don't aren't wasn't hasn't current existing actually officially directly"""
)
# Runtimes, servers, systems and standards. A package of the same name is a client at best.
PRODUCTS = _words(
    """python cpython pypy node nodejs node.js deno bun java jdk openjdk jre kotlin scala go golang rust rustc
    cargo ruby
    php perl swift dart flutter elixir erlang dotnet .net c lua julia r zig gcc clang llvm cmake make bazel gradle maven
    bash zsh powershell git svn curl wget openssl openssh libssl glibc musl zlib ffmpeg imagemagick cuda cudnn
    postgres postgresql postgis mysql mariadb sqlite mongodb mongo redis valkey memcached elasticsearch opensearch
    kibana logstash solr cassandra clickhouse cockroachdb couchdb neo4j influxdb timescaledb dynamodb oracle mssql
    kafka rabbitmq nats pulsar zookeeper etcd consul vault nomad packer vagrant terraform opentofu pulumi puppet chef
    nginx apache httpd caddy haproxy traefik envoy istio tomcat jetty keycloak minio grafana prometheus loki jaeger
    sentry datadog jenkins gitlab github gitea argocd airflow spark hadoop flink temporal wordpress drupal magento
    docker compose podman containerd kubernetes k8s k3s kubectl helm kustomize minikube openshift eks gke aks
    linux kernel ubuntu debian alpine centos fedora rhel arch windows macos osx ios ipados android xcode chrome chromium
    firefox safari edge unity unreal godot qt gtk blender vscode intellij vim emacs homebrew conda anaconda
    http https tls ssl oauth oidc saml html css ecmascript json xml sql openapi swagger grpc unicode
    wcag usb bluetooth gpt claude gemini llama sonnet opus haiku mistral qwen ollama meilisearch typesense qdrant
    weaviate milvus supabase hugo pandoc"""
)
PLACEHOLDER = pattern(
    r"(?i)^@?(?:foo|bar|baz|qux|xyz|abc|pkg|lib|x|y|name|package|example|sample|acme|scope|org|company|placeholder|"
    r"(?:my|your|our|some|any|other|another|the|example|sample|dummy|fake)[-_]?(?:own[-_])?"
    r"(?:pkg|package|lib|library|module|app|"
    r"project|tool|plugin|dep|dependency|org|scope|company|name|cli|thing|crate|gem)s?)(?:$|[/\d])"
    r"|^@?(?:my|your|our|some|example|acme|foo)[-_/]|^(?:package|pkg|module|library|project|lib)[-_]?(?:name|[abc123])$"
)
FILE = pattern(
    r"(?i)\.(?:txt|in|json|toml|ya?ml|lock|md|rst|cfg|ini|py|ts|tsx|jsx|sh|xml|html|css|env|whl|tgz|gz|zip|mod|sum)$"
)


@cache
def _data(name: str) -> str:
    return (Path(__file__).parent.parent / "data" / name).read_text("utf-8")


class _Lines:
    """Searching the text is quicker for the few words of a short run. A long one is worth a set."""

    def __init__(self, text: str) -> None:
        self._text, self._asked = text, 0

    @cached_property
    def _set(self) -> frozenset[str]:
        return _words(self._text)

    def __contains__(self, word: str) -> bool:
        self._asked += 1
        return f"\n{word}\n" in self._text if self._asked < 60 else word in self._set


@cache
def _lines(name: str) -> _Lines:
    return _Lines(well_known()[name] if name else _data("english.txt"))


@lru_cache(16384)
def is_english(word: str) -> bool:
    return word.isalpha() and word.lower() in _lines("")


@cache
def well_known() -> dict[str, str]:
    """For each registry, its most downloaded packages, one to a line."""
    parts = re.split(r"\[(\w+)\]", _data("well_known.txt"))
    return dict(zip(parts[1::2], parts[2::2], strict=True))


@lru_cache(16384)
def well_known_on(name: str) -> tuple[str, ...]:
    spellings = {name.lower(), loose_name(name)}
    return tuple(ecosystem for ecosystem in well_known() if any(each in _lines(ecosystem) for each in spellings))


def is_ordinary(word: str) -> bool:
    return word.lower() in GRAMMAR or (is_english(word) and not well_known_on(word))


def is_placeholder(name: str) -> bool:
    return bool(PLACEHOLDER.search(name)) or (name.isupper() and "_" in name)
