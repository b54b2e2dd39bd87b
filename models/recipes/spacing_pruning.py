"""Make a trained spacer narrower, by keeping the units that pass the most on to the next layer."""

from dataclasses import replace

import torch
from torch import Tensor

from nlp.spacing.features import features
from nlp.spacing.gaps import find_gaps
from nlp.spacing.predict import Spacer
from nlp.spacing.store import Checkpoint


@torch.no_grad()
def pruned(spacer: Spacer, sample: str, mix: int, hidden: int, head: int) -> Checkpoint:
    """For a one-layer network. It needs more training afterwards."""
    saved = spacer.checkpoint
    network, was, seen = saved.network(), saved.sizes.hidden, {}
    tagger = network.tagger
    tagger.head.register_forward_hook(lambda _, given, made: seen.update(given=given[0], made=made.relu()))
    ids, typed, _ = spacer.network_input(find_gaps(sample), "redo")
    network({name: torch.as_tensor(ids)[None] for name, ids in features(ids, typed).items()})

    def strongest(values: Tensor, outgoing: Tensor, count: int) -> Tensor:
        return (values[:, 0].std(0) * outgoing.norm(dim=0)).topk(count).indices.sort().values

    old = tagger.state_dict()
    read = torch.cat([old["lstm.weight_ih_l0"], old["lstm.weight_ih_l0_reverse"]])
    mixed = strongest(seen["given"][..., 2 * was :], read, mix)
    heads = strongest(seen["made"], old["fc.weight"], head)
    new = {"mix.weight": old["mix.weight"][mixed], "mix.bias": old["mix.bias"][mixed]}
    to_head = []
    for start, way in [(0, "l0"), (was, "l0_reverse")]:
        own = slice(start, start + was)
        outgoing = torch.cat([old["head.weight"][heads, own], old[f"lstm.weight_hh_{way}"]])
        units = strongest(seen["given"][..., own], outgoing, hidden)
        gates = torch.cat([units + gate * was for gate in range(4)])
        new[f"lstm.weight_ih_{way}"] = old[f"lstm.weight_ih_{way}"][gates][:, mixed]
        new[f"lstm.weight_hh_{way}"] = old[f"lstm.weight_hh_{way}"][gates][:, units]
        new |= {name: old[name][gates] for name in (f"lstm.bias_ih_{way}", f"lstm.bias_hh_{way}")}
        to_head.append(start + units)
    new["head.weight"] = old["head.weight"][heads][:, torch.cat([*to_head, 2 * was + mixed])]
    new |= {"head.bias": old["head.bias"][heads], "fc.weight": old["fc.weight"][:, heads]}
    tensors = saved.tensors | {f"tagger.{name}": tensor.numpy() for name, tensor in new.items()}
    return replace(saved, sizes=replace(saved.sizes, mix=mix, hidden=hidden, head=head), tensors=tensors)
