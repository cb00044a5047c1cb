"""Does `uses: owner/repo@ref` exist, and is a pinned commit the tag that its comment names?"""

import re

from hearsay.model.claims import Claim
from hearsay.model.findings import Decided, Finding, Proof, Undecided
from hearsay.net.concurrency import together
from hearsay.sources.packages.registries import actions
from hearsay.store.lookup import Lookup


async def check(claim: Claim, lookup: Lookup) -> Finding:
    name, ref, tag = claim.fields.package or "", claim.fields.version or "", claim.fields.value
    repository = await actions.package(lookup, name)
    if repository is None:
        return Undecided("private", f"{name} cannot be seen on GitHub; it may be private.")
    commit, url = await actions.commit_of(lookup, name, ref), f"{repository.url}/commits"
    is_hash = bool(re.fullmatch(r"[\da-f]{40}", ref))
    if commit is None and is_hash:
        commit = await actions.target_of(lookup, name, f"tags/{ref}")
    if commit is None:
        proof = Proof("registry", f"{repository.url}/tags", f"No commit found for {ref}")
        return Decided(False, proof, f"{name} has no tag, branch or commit {ref}.", by_absence=True)
    if not is_hash and commit.startswith(ref.lower()):
        refs = await together(actions.target_of(lookup, name, f"ref/{kind}/{ref}") for kind in ("tags", "heads"))
        if not any(refs):
            proof = Proof("registry", f"{url}/{commit}", f'"sha": "{commit}"')
            return Decided(False, proof, f"{ref} is a short hash, which the runner refuses.", f"Use {commit}.")
    if not tag or not is_hash:
        # GitHub serves a fork's commits under the parent's name too.
        notes = ("A fork's commit would be found too. A comment with its tag rules that out.",) if is_hash else ()
        return Decided(
            True, Proof("registry", f"{url}/{commit}", f'"sha": "{commit}"'), f"{name} has {ref}.", notes=notes
        )
    other_spelling = tag[1:] if tag.startswith("v") else f"v{tag}"
    tagged = await actions.commit_of(lookup, name, tag) or await actions.commit_of(lookup, name, other_spelling)
    if tagged is None:
        return Undecided("inconclusive", f"{name} has the commit, but no tag {tag}.")
    reason = f"{tag} of {name} is the commit {tagged}."
    if tagged != commit and tag.count(".") < 2:
        return Undecided(
            "inconclusive", f"{reason} Such a tag is moved with each release, so the pin may be an earlier one."
        )
    return Decided(tagged == commit, Proof("registry", f"{url}/{tag}", f'"sha": "{tagged}"'), reason)
