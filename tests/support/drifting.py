"""Short stories of a decision whose code changes."""

DECIDE = "choose\n\nDecision: keep it as it is\n"


def numbered(count, changed=(), name="value"):
    return "".join(f"{name}_{n} = {-1 if n in changed else n}\n" for n in range(count))


def drift(repo):
    stale = repo.only()["stale"]
    return stale and (stale["drift"], stale["evidence"])


def after(repo, decided, later, before=None, message=DECIDE):
    repo.commit("start", {"README.md": "start\n", **(before or {})})
    repo.commit(message, decided)
    repo.commit("later", later)
    return drift(repo)
