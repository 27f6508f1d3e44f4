"""Modules that load code in ways that are not followed."""


def run_path(*given, **named):
    return _unanalysed("loads a module in a way that is not followed")


def CDLL(*given, **named):
    return _unanalysed("loads native code")


run_module = spec_from_file_location = SourceFileLoader = SourcelessFileLoader = zipimporter = run_path
PyDLL = FFI = LoadLibrary = CDLL
cdll = _scope()
