"""Runs the files beside this one as a Python package, so that they can import each other by relative names."""

import os
import runpy
import sys
from importlib.machinery import ModuleSpec
from importlib.util import module_from_spec

NAME = "own_package"

here = os.path.dirname(os.path.abspath(__file__))
package = module_from_spec(ModuleSpec(NAME, None, is_package=True))
package.__path__.append(here)
package.__file__ = os.path.join(here, "__init__.py")
sys.modules[NAME] = package
with open(package.__file__, "rb") as start:
    exec(compile(start.read(), package.__file__, "exec"), vars(package))
runpy.run_module(NAME, run_name="__main__")
