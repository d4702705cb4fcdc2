import sys
import traceback

sys.path.extend(["/lib/app.zip", "/lib/libraries.zip"])

from pyodide.code import eval_code_async

from tabloc.errors import TablocError
from tabloc.hosts.browser.bridge import Bridge
from tabloc.hosts.browser.project_list import BrowserProjectList
from tabloc.hosts.browser.transport import FetchTransport

bridge = Bridge()
names = {"bridge": bridge, "projects": BrowserProjectList(), "transport": FetchTransport()}


async def handle(action, args, blobs):
    if action == "crash":
        raise ValueError(args["text"])
    names.update(args["variables"], blobs=blobs)
    try:
        return await eval_code_async(args["code"], names)
    except TablocError:
        raise
    except Exception as error:
        raise TablocError(traceback.format_exc()) from error


bridge.serve(handle)
