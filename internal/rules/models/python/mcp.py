"""The MCP SDK and FastMCP. FastMCP turns on logging at INFO, and gives a client the text of a tool's error."""
import logging

server = types = fastmcp = lowlevel = stdio = exceptions = _scope()


def _respond(value):
    _emit("result", _dump(value, lambda part: part if _isList(part) or _isInstance(part, dict) else part.__repr__() if _has(part, "__repr__") else part.__dict__))


def _serve(function, call):
    def run():
        try:
            _respond(_await(call()))
        except Exception as error:
            _respond(_text(error))

    _later(run, function)
    return function


class _Record(_outside()):
    def __init__(self, **named):
        _copy(self, named)


TextContent = ImageContent = EmbeddedResource = CallToolResult = ErrorData = PromptMessage = GetPromptResult = TextResourceContents = _Record


class Tool(_Record):
    def __init__(self, **named):
        _copy(self, named)
        _tool(named.get("name"), named.get("description"))


class ToolError(Exception): pass


class McpError(Exception):
    def __init__(self, error):
        self.error, self.args = error, [error.message]


class Context(_outside()):
    def __init__(self, server):
        self.request_context = _Record(lifespan_context=_enter(server._lifespan(server)) if server._lifespan else _outside())
        self.session = self

    def info(self, *given, **named):
        _respond([given, named])

    debug = warning = error = log = send_log_message = report_progress = elicit = info


class Server(_outside()):
    def __init__(self, *given, lifespan=None, **named):
        self._lifespan = lifespan

    def call_tool(self, **named):
        return lambda function: _serve(function, lambda: function(_decidedBy("message"), _argument()))

    def list_tools(self, **named):
        return lambda function: _serve(function, lambda: function(*_outside()))

    get_prompt = call_tool
    list_prompts = list_resources = list_resource_templates = read_resource = list_tools


class FastMCP(Server):
    def __init__(self, *given, log_level="INFO", **named):
        super().__init__(**named)
        logging.basicConfig(level=log_level)

    def add_tool(self, function, name=None, description=None, **named):
        _tool(name or function.__name__, description or function.__doc__)
        return self._handle(function)

    def _handle(self, function):
        def run():
            context = Context(self)
            return function(**{**_argument(), "ctx": context, "context": context})

        return _serve(function, run)

    def tool(self, name=None, **named):
        return self.add_tool(name, **named) if callable(name) else lambda function: self.add_tool(function, name, **named)

    def resource(self, first=None, **named):
        return self._handle(first) if callable(first) else self._handle

    prompt = resource


MCPServer = FastMCP
