"""What a project lets a plan or a run reuse."""

from tabloc.memory.exact import Recycler
from tabloc.project.project import Project
from tabloc.tools.briefing import Briefing
from tabloc.tools.reusing import Reuse
from tabloc.tools.scope import Scope
from tabloc.tools.steps import options_of


def reuse_of(project: Project, scope: Scope, briefing: Briefing, recycler: Recycler) -> Reuse:
    recycles = options_of(project.settings.flow, "recycle") is not None
    return Reuse(scope, briefing, recycler if recycles else None, project.past_source_of)
