"""Hooks that make Schemathesis's requests be about real records, so that they get further than a 404."""

import random
import re
from dataclasses import dataclass
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from history import Company
from recipes import MAKERS, RECIPES, Scene, other_company
from schema_recipes import RUNNERS_RECIPES
from schemathesis import Case, HookContext, Response
from schemathesis.generation.meta import CoveragePhaseData
from server import Request, Server

RECIPES.update(RUNNERS_RECIPES)

# These could pause or gate the company that the other operations need.
ON_ANOTHER_COMPANY = {"PATCH ~", "PATCH ~/budgets", "POST ~/budgets/policies", "POST ~/imports/apply"}
# The rest end in their kind, as `assigneeAgentId` and `labelIds` do.
KINDS_OF_FIELDS = {
    "after": "commentId",
    "descendantOf": "issueId",
    "entityId": "issueId",
    "parentId": "issueId",
    "reportsTo": "agentId",
    "scopeId": "agentId",
}
KINDS = ["companyId", "session", *MAKERS]
KINDS_OF_OPERATIONS = {maker: kind for kind, maker in MAKERS.items() if isinstance(maker, str)}
PATH_FIELDS = {"cwd", "folder", "packageName", "path", "repoUrl", "url"}
UUID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.IGNORECASE)
# How often an id stays as it was generated.
UNKNOWN_IDS = 0.1
# A key is free text, and so has more ways to go wrong.
UNKNOWN_KEYS = 0.5


@dataclass
class Setting:
    """The records of one operation, and a request that succeeds on them."""

    operation: str
    scene: Scene
    request: Request
    is_changed: bool = False
    is_spent: bool = False


def is_recipe(case: Case[Any]) -> bool:
    return case.meta is None


def varied_part(case: Case[Any]) -> CoveragePhaseData | None:
    data = case.meta and case.meta.phase.data
    return data if isinstance(data, CoveragePhaseData) else None


class Stage:
    def __init__(self, server: Server, company: Company, seed: int) -> None:
        self.server, self.company, self.random = server, company, random.Random(seed)
        self.setting: Setting | None = None

    def before_add_examples(self, context: HookContext, examples: list[Case[Any]]) -> None:
        """An empty case, which `before_call` fills with the recipe."""
        assert context.operation
        examples.append(context.operation.Case())

    def before_call(self, _: HookContext, case: Case[Any], transport: dict[str, Any]) -> None:
        setting = self.setting_of(case)
        scene, request = setting.scene, setting.request
        path = {name: scene[name] for name in re.findall(r"\{(\w+)\}", case.path)}
        query = dict(parse_qsl(urlsplit(request.path).query))
        if is_recipe(case):
            case.path_parameters, case.query, transport["data"] = path, query, request.content()
            case.headers.update(request.headers)
            return
        case.headers.update({name: value for name, value in request.headers.items() if name != "Content-Type"})
        case.path_parameters = self.path_of(case, path)
        case.query = self.blend(case, self.with_records(setting, "", case.query), query)
        case.body = self.blend(case, self.with_records(setting, "", case.body), request.body)

    def after_call(self, _: HookContext, case: Case[Any], response: Response) -> None:
        setting, status = self.setting, response.status_code
        assert setting
        if status < 300 and case.method != "GET":
            setting.is_changed, setting.is_spent = True, case.method == "DELETE"
        elif setting.is_changed and status in (401, 404, 409):
            setting.is_spent = True
        kind = KINDS_OF_OPERATIONS.get(setting.operation)
        if kind and status == 201 and not is_recipe(case):
            self.company.ids.setdefault(kind, []).append(response.json()["id"])

    def setting_of(self, case: Case[Any]) -> Setting:
        operation = case.operation.label.replace(" /api", " ").replace("/companies/{companyId}", "~")
        if self.setting and self.setting.operation == operation and not self.setting.is_spent:
            return self.setting
        if self.setting:
            self.setting.scene.clear()
        self.setting, scene = None, Scene(self.server, self.company)
        if operation in ON_ANOTHER_COMPANY:
            other_company(scene)
        self.setting = Setting(operation, scene, scene.request(operation))
        return self.setting

    def path_of(self, case: Case[Any], real: dict[str, str]) -> dict[str, Any]:
        varied = varied_part(case)
        if varied and varied.parameter_location == "path" and varied.parameter:
            return real | {varied.parameter: case.path_parameters.get(varied.parameter, "")}
        if varied or not real:
            return real
        for name in real:
            if self.random.random() < (UNKNOWN_IDS if name.endswith("Id") else UNKNOWN_KEYS):
                return real | {name: case.path_parameters.get(name, "")}
        name, *others = real
        if case.method == "GET" and not others and name in self.company.ids and self.random.random() < 0.7:
            return {name: self.random.choice(self.company.ids[name])}
        return real

    def blend(self, case: Case[Any], generated: Any, recipe: Any) -> Any:
        """Few random requests keep every rule. So most are a request that does, with some fields generated."""
        if not (isinstance(generated, dict) and isinstance(recipe, dict)):
            return generated
        if varied := varied_part(case):
            is_varied = {varied.parameter, *(varied.location or "").split("/")}.__contains__
            named = {name: value for name, value in generated.items() if is_varied(name)}
            return recipe | (named or generated)
        share = self.random.choice([None, 1, 0.5, 0.2])
        if share is None:
            return generated
        return recipe | {name: value for name, value in generated.items() if self.random.random() < share}

    def with_records(self, setting: Setting, field: str, value: Any) -> Any:
        if isinstance(value, dict):
            return {name: self.with_records(setting, name, inner) for name, inner in value.items()}
        if isinstance(value, list):
            return [self.with_records(setting, field, item) for item in value]
        if not isinstance(value, str):
            return value
        if field in PATH_FIELDS and value.strip().startswith(("/", "~", "..")):
            # The server would read that folder of this machine.
            return f"{self.server.folder}/absent/{value}"
        if UUID.fullmatch(value) and self.random.random() >= UNKNOWN_IDS:
            return self.record(setting, field) or value
        return value

    def record(self, setting: Setting, field: str) -> str | None:
        name = "goalId" if field == "parentId" and "/goals" in setting.operation else KINDS_OF_FIELDS.get(field, field)
        kind = next((kind for kind in KINDS if name.lower().removesuffix("s").endswith(kind.lower())), None)
        if kind is None or kind == field and kind in setting.scene.known:
            return setting.scene.known.get(field)
        if kind not in MAKERS or setting.operation in ON_ANOTHER_COMPANY:
            return setting.scene.known.get(kind)
        if kind not in self.company.ids:
            self.company.ids[kind] = [Scene(self.server, self.company)[kind]]
        return self.random.choice(self.company.ids[kind])
