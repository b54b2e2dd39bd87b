"""Requests that run a model, on a GPU of the app's own or on one that a ZeroGPU Space lends for each call."""

import os
from collections.abc import Callable
from functools import wraps
from typing import ParamSpec, TypeVar

from nlp.core.device import choose_device, surviving_full_memory
from nlp.core.errors import UserError

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

_LENT_SECONDS = 15  # A short request gets a better place in ZeroGPU's queue.


class Host:
    """ZeroGPU lends its GPU only to a forked worker, so the server's own process stays on the CPU there."""

    def __init__(self, device: str) -> None:
        self.lends = os.environ.get("SPACES_ZERO_GPU", "").lower() in ("1", "t", "true") and device != "cpu"
        if self.lends:
            import spaces  # noqa: F401 (It must be imported before torch looks for a GPU.)
        self._wanted, self.device = device, "cpu" if self.lends else choose_device(device)

    def on_gpu(self, handler: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
        """For a handler that keeps no state and whose arguments and result can be pickled."""
        handler = surviving_full_memory()(handler)
        if not self.lends:
            return handler

        import spaces

        @spaces.GPU(duration=_LENT_SECONDS)
        def in_worker(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> Result | UserError:
            import torch

            torch.set_num_threads(1)  # OpenMP's threads do not survive a fork.
            self.device = choose_device(self._wanted)
            try:
                return handler(*arguments, **keywords)
            except UserError as error:
                return error  # Raised, it would reach the page as a nameless failure.

        @wraps(handler)
        def lent(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> Result:
            if isinstance(result := in_worker(*arguments, **keywords), UserError):
                raise result
            return result

        return lent
