"""The routes of GitLab that we use, after its API's manual: in a subgroup, and under a path."""

from support.local_forge import Answer, LocalForge, Refused

PROJECT = "/forge/api/v4/projects/team%2Fmoney%2Fbilling"
REQUEST = rf"{PROJECT}/merge_requests/(\d+)"
TEMPLATES = {"description": "%{title}\n\n%{description}", "commits": "%{title}\n\n%{all_commits}"}


def stamp(moment):
    return moment and moment.isoformat(timespec="milliseconds").replace("+00:00", "Z")


class OnGitLab(LocalForge):
    """Like GitLab, it drops carriage returns from what it is sent, and the space at its end."""

    kind, variable, project, prefix = "gitlab", "GITLAB_TOKEN", "team/money/billing", "/forge"
    ref, default_page, most_files = "refs/merge-requests/{}/head", 20, 1000
    has_issues = True
    routes = (
        ("GET", "/forge/api/v4/user", "_user"),
        ("GET", PROJECT, "_project"),
        ("GET", f"{PROJECT}/merge_requests", "_list_requests"),
        ("GET", REQUEST, "_get_request"),
        ("PUT", REQUEST, "_update_request"),
        ("GET", f"{REQUEST}/commits", "_list_commits"),
        ("GET", f"{REQUEST}/diffs", "_list_diffs"),
        ("GET", f"{REQUEST}/notes", "_list_notes"),
        ("POST", f"{REQUEST}/notes", "_add_note"),
        ("PUT", rf"{REQUEST}/notes/(\d+)", "_update_note"),
        ("GET", f"{PROJECT}/issues", "_list_issues"),
        ("GET", rf"{PROJECT}/issues/(\d+)", "_get_issue"),
    )

    def _admit(self, request):
        private = request.method != "GET" or request.path.endswith(("/user", "/notes"))
        if request.token not in (self.token, self.read_only_token) and (request.token or private):
            raise Refused(401, message="401 Unauthorized")
        if not request.token and not self.public:
            raise Refused(404, message="404 Project Not Found")
        if request.token == self.read_only_token and request.method != "GET":
            raise Refused(403, error="insufficient_scope", scope="api")
        if "/issues" in request.path and not self.has_issues:
            raise Refused(403, message="403 Forbidden")
        for name, limit in (("description", 1_048_576), ("body", 1_000_000)):
            if name in request.content:
                request.content[name] = request.content[name].replace("\r", "").rstrip()
                if len(request.content[name].encode()) > limit:
                    raise Refused(400, message={name: ["is too long"]})

    def _not_found(self):
        return Refused(404, message="404 Not found")

    def _number(self, among):
        return len(among) + 1

    def _user(self, _):
        return {"username": self.login}

    def _project(self, request):
        settings = {
            "squash_option": "default_off" if self.keep else "never",
            "squash_commit_template": TEMPLATES.get(self.keep),
            "issues_enabled": self.has_issues,
        }
        return {"id": 1, "path_with_namespace": self.project} | (settings if request.token else {})

    def _issue(self, item):
        kind = "merge_requests" if item.branch else "issues"
        return {
            "id": item.number + 500,
            "iid": item.number,
            "title": item.title,
            "description": item.description or None,
            "author": {"username": "dev"},
            "state": "opened" if item.state == "open" else item.state,
            "milestone": item.milestone and {"title": item.milestone},
            "updated_at": stamp(item.updated_at),
            "web_url": f"{self.page}/-/{kind}/{item.number}",
        }

    def _request(self, pull):
        return self._issue(pull) | {
            "source_branch": pull.branch,
            "target_branch": pull.base_branch,
            "source_project_id": 2 if pull.from_fork else 1,
            "target_project_id": 1,
            # It rebases the branch itself, and then fast-forwards.
            "sha": pull.merge_commit if pull.merged_by == "rebase" else pull.head,
            "merged_at": stamp(pull.merged_at),
            "merge_commit_sha": pull.merge_commit if pull.merged_by == "merge" else None,
            "squash_commit_sha": pull.merge_commit if pull.merged_by == "squash" else None,
        }

    def _listed(self, request, items, form):
        by_update = request.query.get("order_by") == "updated_at"
        ordered = sorted(items, key=lambda item: item.updated_at if by_update else item.number)
        if request.query.get("sort", "desc") == "desc":
            ordered.reverse()
        wanted = {(k, v) for k, v in request.query.items() if k in ("state", "source_branch")}
        found = [item for item in map(form, ordered) if all(item[k] == v for k, v in wanted)]
        return self._paged(request, found)

    def _list_requests(self, request):
        return self._listed(request, self.pulls.values(), self._request)

    def _get_request(self, _, number):
        pull = self._find(self.pulls, number)
        count = len(self._changes(pull))
        return self._request(pull) | {
            "diff_refs": {"base_sha": pull.base, "head_sha": pull.head, "start_sha": pull.base},
            "changes_count": f"{self.most_files}+" if count > self.most_files else str(count),
        }

    def _update_request(self, request, number):
        pull = self._find(self.pulls, number)
        self.describe(pull.number, request.content["description"])
        self._note(pull, self.login, "changed the description", system=True)
        return self._get_request(request, number)

    def _list_commits(self, request, number):
        pull = self._find(self.pulls, number)
        keys = ("id", "parent_ids", "author_name", "author_email", "authored_date", "message")
        commits = [
            dict(zip(keys, commit, strict=True)) | {"parent_ids": commit[1].split()}
            for commit in self._log(pull.base, pull.head)
        ]
        return self._paged(request, commits[::-1])

    def _list_diffs(self, request, number):
        changes = self._changes(self._find(self.pulls, number))[: self.most_files]
        return self._paged(request, [{"old_path": old, "new_path": new} for old, new in changes])

    def _as_note(self, note):
        return {"system": False} | note | {"author": {"username": note["author"]}}

    def _list_notes(self, request, number):
        notes = [*map(self._as_note, self._find(self.pulls, number).comments)]
        return self._paged(request, notes if request.query.get("sort") == "asc" else notes[::-1])

    def _add_note(self, request, number):
        note = self._note(self._find(self.pulls, number), self.login, request.content["body"])
        return Answer(201, self._as_note(note))

    def _update_note(self, request, number, id):
        note = self._find({n["id"]: n for n in self._find(self.pulls, number).comments}, id)
        if note["author"] != self.login:
            raise Refused(403, message="403 Forbidden")
        note["body"] = request.content["body"]
        return self._as_note(note)

    def _list_issues(self, request):
        return self._listed(request, self.issues.values(), self._issue)

    def _get_issue(self, _, number):
        return self._issue(self._find(self.issues, number))
