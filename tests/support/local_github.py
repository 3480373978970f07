"""The routes of GitHub Enterprise Server that we use, after GitHub's OpenAPI description."""

from datetime import UTC, datetime

from support.local_forge import Answer, LocalForge, Refused

REPO = "/api/v3/(?:repos/dev/billing|repositories/1)"
MESSAGES = {"description": "PR_BODY", "commits": "COMMIT_MESSAGES"}


def stamp(moment):
    return moment and f"{moment.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}"


class OnGitHub(LocalForge):
    """With a `login` that ends in [bot], the token is an app's, as in a workflow."""

    kind, variable, project = "github", "GITHUB_TOKEN", "dev/billing"
    ref, default_page = "refs/pull/{}/head", 30
    routes = (
        ("GET", "/api/v3/user", "_user"),
        ("POST", "/api/graphql", "_viewer"),
        ("GET", REPO, "_repository"),
        ("GET", rf"{REPO}/pulls", "_list_pulls"),
        ("GET", rf"{REPO}/pulls/(\d+)", "_get_pull"),
        ("PATCH", rf"{REPO}/pulls/(\d+)", "_update_pull"),
        ("GET", rf"{REPO}/pulls/(\d+)/commits", "_list_commits"),
        ("GET", rf"{REPO}/pulls/(\d+)/files", "_list_files"),
        ("GET", rf"{REPO}/compare/(\w+)\.\.\.(\w+)", "_compare"),
        ("GET", rf"{REPO}/issues", "_list_issues"),
        ("GET", rf"{REPO}/issues/(\d+)", "_get_issue"),
        ("GET", rf"{REPO}/issues/(\d+)/comments", "_list_comments"),
        ("POST", rf"{REPO}/issues/(\d+)/comments", "_add_comment"),
        ("PATCH", rf"{REPO}/issues/comments/(\d+)", "_update_comment"),
    )

    def _admit(self, request):
        if request.token not in ("", self.token, self.read_only_token):
            raise Refused(401, message="Bad credentials")
        if not request.token and (request.method != "GET" or request.path.endswith("/user")):
            raise Refused(401, message="Requires authentication")
        if not request.token and not self.public:
            raise self._not_found()
        if request.token == self.read_only_token and request in self.writes:
            raise Refused(403, message="Resource not accessible by integration")
        if len(request.content.get("body", "")) > 65_536:
            error = {"field": "body", "message": "body is too long (maximum is 65536 characters)"}
            raise Refused(422, message="Validation Failed", errors=[error])

    def _not_found(self):
        return Refused(404, message="Not Found")

    def _paged(self, request, items):
        by_id = request.path.replace(f"repos/{self.project}", "repositories/1")
        return super()._paged(request, items, by_id)

    def _squash_title(self, pull):
        return f"{pull.title} (#{pull.number})"

    def _user(self, _):
        if self.login.endswith("[bot]"):
            raise Refused(403, message="Resource not accessible by integration")
        return {"login": self.login}

    def _viewer(self, request):
        assert "viewer" in request.content["query"]
        return {"data": {"viewer": {"login": self.login}}}

    def _repository(self, request):
        settings = {
            "allow_squash_merge": self.keep is not None,
            "squash_merge_commit_title": "PR_TITLE",
            "squash_merge_commit_message": MESSAGES.get(self.keep, "BLANK"),
        }
        return {"id": 1, "full_name": self.project} | (
            settings if request.token == self.token else {}
        )

    def _shared(self, item):
        return {
            "number": item.number,
            "title": item.title,
            "body": item.description or None,
            "user": {"login": "dev"},
            "state": "open" if item.state == "open" else "closed",
            "milestone": item.milestone and {"title": item.milestone},
            "updated_at": stamp(item.updated_at),
            "html_url": f"{self.page}/{'pull' if item.branch else 'issues'}/{item.number}",
        }

    def _pull(self, pull):
        def side(branch, commit, repository):
            return {"label": f"dev:{branch}", "ref": branch, "sha": commit, "repo": repository}

        return self._shared(pull) | {
            "head": side(pull.branch, pull.head, {"id": 2 if pull.from_fork else 1}),
            "base": side(pull.base_branch, pull.base, {"id": 1}),
            "merged_at": stamp(pull.merged_at),
            "merge_commit_sha": pull.merge_commit or "7e57" * 10,  # that of a trial merge
        }

    def _issue(self, item):
        as_pull = {"pull_request": {"merged_at": stamp(item.merged_at)}} if item.branch else {}
        return self._shared(item) | as_pull

    def _listed(self, request, items, form):
        state, sort = request.query.get("state", "open"), request.query.get("sort", "created")
        ordered = sorted(items, key=lambda i: i.updated_at if sort == "updated" else i.number)
        if request.query.get("direction", "desc" if sort == "created" else "asc") == "desc":
            ordered.reverse()
        return self._paged(request, [i for i in map(form, ordered) if state in ("all", i["state"])])

    def _list_pulls(self, request):
        pulls = self.pulls.values()
        if head := request.query.get("head"):
            pulls = [pull for pull in pulls if head == f"dev:{pull.branch}" and not pull.from_fork]
        return self._listed(request, pulls, self._pull)

    def _get_pull(self, _, number):
        return self._pull(self._find(self.pulls, number))

    def _update_pull(self, request, number):
        self.describe(self._find(self.pulls, number).number, request.content["body"])
        return self._get_pull(request, number)

    def _commits(self, base, head):
        return [
            {
                "sha": commit,
                "parents": [{"sha": parent} for parent in parents.split()],
                "commit": {
                    "message": message.rstrip("\n"),
                    "author": {
                        "name": name,
                        "email": email,
                        "date": stamp(datetime.fromisoformat(date)),
                    },
                },
            }
            for commit, parents, name, email, date, message in self._log(base, head)
        ]

    def _list_commits(self, request, number):
        pull = self._find(self.pulls, number)
        return self._paged(request, self._commits(pull.base, pull.head)[:250])

    def _compare(self, request, base, head):
        commits = self._commits(base, head)
        page = self._paged(request, commits)
        return page._replace(body={"total_commits": len(commits), "commits": page.body})

    def _list_files(self, request, number):
        files = [
            {"filename": new} | ({"previous_filename": old} if old != new else {})
            for old, new in self._changes(self._find(self.pulls, number))
        ]
        return self._paged(request, files[:3000])

    def _list_issues(self, request):
        return self._listed(request, (self.issues | self.pulls).values(), self._issue)

    def _get_issue(self, _, number):
        return self._issue(self._find(self.issues | self.pulls, number))

    def _comment(self, note):
        return {"id": note["id"], "body": note["body"], "user": {"login": note["author"]}}

    def _list_comments(self, request, number):
        return self._paged(request, [*map(self._comment, self._find(self.pulls, number).comments)])

    def _add_comment(self, request, number):
        note = self._note(self._find(self.pulls, number), self.login, request.content["body"])
        return Answer(201, self._comment(note))

    def _update_comment(self, request, id):
        note = self._find({n["id"]: n for p in self.pulls.values() for n in p.comments}, id)
        note["body"] = request.content["body"]
        return self._comment(note)
