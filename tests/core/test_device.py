import pytest
import torch

from nlp.core.device import surviving_full_memory
from nlp.core.errors import UserError


@pytest.mark.gpu
def test_running_out_of_gpu_memory_fails_that_work_alone_and_frees_what_it_took():
    def greedy():
        held = torch.ones(2**26, device="cuda")
        return held, torch.empty(2**40, device="cuda")

    before = torch.cuda.memory_allocated()
    with pytest.raises(UserError, match="ran out of memory"), surviving_full_memory():
        greedy()
    assert torch.cuda.memory_allocated() <= before
    assert torch.ones(8, device="cuda").sum().item() == 8


def test_other_faults_are_not_mistaken_for_a_full_gpu():
    with pytest.raises(RuntimeError, match="size"), surviving_full_memory():
        torch.ones(2) + torch.ones(3)
