"""Does `uses: owner/repo@ref` exist, and is a pinned commit the tag that its comment names?"""

from hearsay.model.claims import Claim
from hearsay.model.findings import Decided, Finding, Proof, Undecided
from hearsay.sources.packages.registries import actions
from hearsay.store.lookup import Lookup


async def check(claim: Claim, lookup: Lookup) -> Finding:
    name, ref, tag = claim.fields.package or "", claim.fields.version or "", claim.fields.value
    repository = await actions.package(lookup, name)
    if repository is None:
        return Undecided("private", f"{name} cannot be seen on GitHub; it may be private.")
    commit, url = await actions.commit_of(lookup, name, ref), f"{repository.url}/commits"
    if commit is None:
        proof = Proof("registry", f"{url}/{ref}", f"No commit found for {ref}")
        return Decided(False, proof, f"{name} has no tag, branch or commit {ref}.", by_absence=True)
    if not tag or not commit.startswith(ref):
        return Decided(True, Proof("registry", f"{url}/{ref}", f'"sha": "{commit}"'), f"{name} has {ref}.")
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
