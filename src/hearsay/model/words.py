"""Words that look like the names of packages, and are not."""

import re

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
VERBS = _words(
    """add affect allow apply break bring build bump call change check choose clear close come complete confirm contain
    crash create cut declare depend deploy deprecate downgrade drop error exist expect fail find finish fix
    flag get give
    go hang hit hold include increase install introduce keep land lock lower make mean merge migrate move need note
    override pass patch pick pin prepare print publish pull put raise reach recommend reduce release remain remove
    replace report require resolve return revert run see set ship show specify start stay succeed support
    switch tag take
    target test try unpin update upgrade use verify want work address remediate score rate ran took went got made had
    came broke built found gave held kept saw said says setting running pinning dropping dropped pinned shipped shipping
    tagged flagged using used chore feat docs ci perf refactor"""
)
# What the author's own project has, and what numbers are said of.
NOUNS = _words(
    """action advisory alert api app application appendix argument article attempt average backend batch branch bug
    bundle byte cache case chapter chart class cli client cluster code column commit component config configuration
    connection container count coverage cpu cve cvss data database date day default delay dep dependency deployment
    description detail disk doc documentation duration edition endpoint engine entry environment epoch example extension
    factor feature field figure file format framework frontend function gateway goal header height host hour id image
    impact index info interval issue item iteration job key latency layer length level library licence license
    limit line
    list load lockfile log major manifest max maximum mean median memory message method metric migration milestone min
    minimum minor minute mode model module month name number object opacity option order overview package page parameter
    part percent phase pipeline plan platform plugin point policy port pr price priority problem process product project
    protocol range ratio reason reference repo repository response result retry revision rfc risk round row rule
    runtime scale scanner schema script sdk second section security server service severity size solution spec
    speed sprint stage standard state status step summary system table task temperature theme threshold tier time
    timeout tool type ui url user value variable version vulnerability week weight width worker workflow wrapper year
    january february march april june july august september october november december
    utils helpers common core shared settings self this session logger parser handler manager ctx req res db
    obj src test
    change changelog cause context background motivation testing checklist critical high medium moderate low stable
    vulnerable transitive direct dev production prod staging main master internal private public upstream today"""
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
    http https tls ssl oauth oidc saml html css ecmascript json xml sql openapi swagger graphql grpc protobuf unicode
    wcag usb bluetooth semver gpt claude gemini llama sonnet opus haiku mistral qwen ollama meilisearch typesense qdrant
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


def _stems(word: str) -> set[str]:
    cut = {word[: -len(end)] for end in ("s", "es", "d", "ed", "ing") if word.endswith(end)}
    return {word, *cut, *(f"{stem}e" for stem in cut if word.endswith("ing")), re.sub(r"ie[sd]$", "y", word)}


def is_verb(word: str) -> bool:
    return not VERBS.isdisjoint(_stems(word.lower()))


def is_noun(word: str) -> bool:
    lower = word.lower()
    return not NOUNS.isdisjoint({lower, lower.removesuffix("s"), lower.removesuffix("es"), re.sub("ies$", "y", lower)})


def is_placeholder(name: str) -> bool:
    return bool(PLACEHOLDER.search(name)) or (name.isupper() and "_" in name)
