"""A decision with two guards, and ways to break them from files that it does not watch."""

from neuro_decisions.model.identity import decision_id

RATIONALE = "the org is resolved in each handler, as /health must not touch the database"
ID = decision_id(RATIONALE)
MESSAGE = (
    f"resolve the org late\n\nDecision: {RATIONALE}\n"
    "Forbid: `resolveOrgId($$$)` in src/middleware/**\nRequire: `pool_size: 5` in app.yaml\n"
)
AUTH = "export function auth(req) {\n  return req.user;\n}\n"
RESOLVING = AUTH.replace("  return", "  req.org = resolveOrgId(req) /* <b> */;\n  return")
HANDLER = "export function orders(req) {\n  return resolveOrgId(req);\n}\n"
BREAK, MEND = {"src/middleware/auth.ts": RESOLVING}, {"src/middleware/auth.ts": AUTH}
PLACE = "src/middleware/auth.ts:2"


def decide(repo):
    repo.commit("start", {**MEND, "app.yaml": "name: shop\npool_size: 5\n"})
    repo.commit(MESSAGE, {"src/orders.ts": HANDLER})
