"""What a table's row says, by its columns."""

from hearsay.read.match import Rule


def _table(headers: str, cells: str) -> str:
    return f"| {headers} |\n{'|-' * (headers.count('|') + 1)}|\n| {cells} |"


A = "CVE-2023-1001"
RULES = [
    Rule("row-license", row="package license", gives="license_is", of_packages=True,
         reads={_table("Library | Licence", "httpx 0.27.0 | MIT"): "httpx 0.27.0 is licensed under MIT."}),
    Rule("row-latest", row="package latest", gives="latest_version", of_packages=True,
         reads={_table("Package | Latest", "httpx | 0.27.0"): "0.27.0 is the latest version of httpx."}),
    Rule("row-released", row="package released", gives="released_on", of_packages=True,
         reads={_table("Package | Released", "httpx 0.27.0 | 2024-02-21"): "httpx 0.27.0 came out on 2024-02-21."}),
    Rule("row-python", row="package python", gives="requires_runtime", of_packages=True,
         reads={_table("Library | Min Python", "httpx 0.27.0 | 3.8"): "httpx 0.27.0 requires Python >=3.8."}),
    Rule("row-node", row="package node", gives="requires_runtime", of_packages=True,
         reads={_table("Library | Minimum Node", "vite 6.0.0 | 18"): "vite 6.0.0 requires Node.js >=18."}),
    Rule("row-fixed-in", row="package advisory fix", gives="fixes_vulnerability",
         reads={_table("CVE | Package | Fixed in", f"{A} | kelp | 1.2.0"): f"kelp 1.2.0 fixes {A}."}),
    Rule("row-advisory", row="package new advisory", gives="fixes_vulnerability",
         reads={_table("Package | New | CVE", f"kelp | 1.2.0 | {A}"): f"kelp 1.2.0 fixes {A}."},
         skips=[_table("Package | New | CVE | Status", f"kelp | 1.2.0 | {A} | Not fixed")]),
    Rule("row-severity", row="advisory severity", gives="vulnerability_severity",
         reads={_table("ID | Severity", f"{A} | High"): f"{A} is rated high."}),
]  # fmt: skip
BESIDE = Rule("row-beside", of_packages=True,
              reads={_table("Library | Goes under", "httpx 0.27.0 | MIT"): "httpx 0.27.0 is licensed under MIT."})  # fmt: skip
