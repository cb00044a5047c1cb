"""What one release's published code shows of one symbol, and the names that lead to that code."""

import sys

from msgspec import Struct

from hearsay.model.findings import Proof


class SymbolAnswer(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """What is known of a symbol or, if one was asked about, of its parameter. None means that it is not settled."""

    present: bool | None = None
    proof: Proof | None = None
    # Why it is not settled, or what is there instead.
    detail: str = ""
    # For a parameter, its function; for a symbol, what would hold it.
    owner_found: bool = False
    # It is declared nowhere, though the code could make it up at run time.
    undeclared: bool = False
    cause: str = ""  # why it is not settled, by the name that reports give
    default: str | None = None
    default_proof: Proof | None = None
    deprecation: Proof | None = None
    since: Proof | None = None
    # It is still declared, but the code speaks of its removal.
    is_remnant: bool = False
    # Only where they were asked for.
    signature: str = ""
    documentation: str = ""


# Import names that differ from their distribution's, and the customary abbreviations.
DISTRIBUTIONS = dict(
    pair.split("=")
    for pair in """yaml=PyYAML PIL=pillow cv2=opencv-python sklearn=scikit-learn skimage=scikit-image bs4=beautifulsoup4
    dateutil=python-dateutil dotenv=python-dotenv jwt=PyJWT jose=python-jose OpenSSL=pyOpenSSL Crypto=pycryptodome
    attr=attrs git=GitPython github=PyGithub serial=pyserial usb=pyusb zmq=pyzmq docx=python-docx pptx=python-pptx
    fitz=PyMuPDF MySQLdb=mysqlclient rest_framework=djangorestframework grpc=grpcio dns=dnspython nacl=PyNaCl
    magic=python-magic slugify=python-slugify multipart=python-multipart socketio=python-socketio ldap=python-ldap
    markdown_it=markdown-it-py websocket=websocket-client telegram=python-telegram-bot discord=discord.py bson=pymongo
    pkg_resources=setuptools kafka=kafka-python airflow=apache-airflow gitlab=python-gitlab""".split()
)
ABBREVIATIONS = dict(
    pair.split("=")
    for pair in "np=numpy pd=pandas plt=matplotlib.pyplot sns=seaborn tf=tensorflow pl=polars sa=sqlalchemy".split()
)
# This interpreter's own list lacks the modules of older and newer ones.
PYTHON_MODULES = sys.stdlib_module_names | set(
    """aifc annotationlib asynchat asyncore audioop cgi cgitb chunk compression crypt distutils imghdr imp lib2to3
    mailcap nntplib pipes profiling smtpd sndhdr sunau telnetlib uu xdrlib""".split()
)
PYTHON_BUILTINS = set("bytearray bytes dict float frozenset int list memoryview set str tuple".split())
_NODE_MODULES = """assert async_hooks buffer child_process cluster crypto dgram dns events fs http http2 https net os
    path perf_hooks process querystring readline stream timers tls tty url util v8 vm worker_threads zlib""".split()
# By the name that the documentation calls each.
NODE_MODULES = {"fsPromises": "fs/promises", "dnsPromises": "dns/promises", "Buffer": "buffer"}
NODE_MODULES |= {name: name for name in _NODE_MODULES}
NODE_BUILTINS = set(_NODE_MODULES) | set(
    """assert/strict console constants diagnostics_channel dns/promises domain fs/promises inspector inspector/promises
    module path/posix path/win32 punycode readline/promises repl stream/consumers stream/promises stream/web
    string_decoder sys timers/promises trace_events util/types wasi""".split()
)
JAVASCRIPT_GLOBALS = set(
    """Array ArrayBuffer Atomics BigInt Date Error Function Intl Iterator JSON Map Math Number Object Promise Reflect
    RegExp Set String Symbol Uint8Array WeakMap WeakRef WeakSet""".split()
)
PYTHON, NODE, JAVASCRIPT = "Python", "Node.js", "JavaScript"


def is_node_module(specifier: str) -> bool:
    return specifier.startswith("node:") or specifier in NODE_BUILTINS


def unabbreviated(symbol: str) -> str:
    root, dot, rest = symbol.partition(".")
    return ABBREVIATIONS.get(root, root) + dot + rest if dot else symbol


def distribution_of(symbol: str) -> str:
    root = unabbreviated(symbol).partition(".")[0]
    return DISTRIBUTIONS.get(root, root)
