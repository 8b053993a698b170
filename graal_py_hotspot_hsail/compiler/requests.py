"""Answers a request for code from the disk cache, or else compiles it and keeps the artifact."""

from __future__ import annotations

import hashlib
import os
import pickle
from dataclasses import replace

from graal_py.cache import CacheEntry
from graal_py.meta.access import MetaAccess
from graal_py.meta.kinds import LONG
from graal_py.meta.types import EntryPoint
from graal_py_hotspot_hsail.compiler.artifact import Artifact, CompiledCode, Image, Inputs, Request
from graal_py_hotspot_hsail.compiler.vm import VirtualMachine, VMState

_MAX_IMAGE_SIZE = 32 << 20  # A larger heap would push much else out of the cache.


def request_code(vm: VirtualMachine, request: Request) -> CompiledCode:
    """Return the code, with the virtual machine in the state that compiling it leads to."""
    if (entry := _entry(vm, request)) is None:
        return _compile(vm, request)
    if isinstance(cached := entry.load(), Artifact) and _install(vm, cached):
        return cached.code
    top = vm.heap.top
    code = _compile(vm, request)
    if general := request.variant_of:
        # It must refer to no object but those that the general code's image has.
        if vm.heap.top == top and code.pinned == general.pinned:
            entry.store(Artifact(code, vm.sites.saved(), _inputs(vm.meta), image=None))
    elif _can_be_saved(vm):
        inputs = _inputs(vm.meta)
        code = replace(code, identity=_hash(ascii((entry.digest, inputs)).encode()).hex())
        entry.store(Artifact(code, vm.sites.saved(), inputs, _save_image(vm)))
    return code


def _entry(vm: VirtualMachine, request: Request) -> CacheEntry | None:
    """Return the artifact's place, or None if the code depends on the heap's past."""
    if general := request.variant_of:
        variant = general.identity, request.facts, request.based
        return CacheEntry("compiled", variant) if general.identity else None
    if not vm.is_pristine:
        return None
    main = vm.main_class.name
    # The JDK and the class's bytes are checked again as inputs. Here they keep namesakes apart.
    key = vm.jdk, main, _hash(vm.meta.contents(main)), request.method, request.is_kernel
    written = _hash(pickle.dumps(vm.meta.hidden))  # No file has these, such as vectorize's loop.
    return CacheEntry("compiled", key, written, vm.options)


def _compile(vm: VirtualMachine, request: Request) -> CompiledCode:
    entry_point = EntryPoint(vm.meta.method(request.method), request.is_kernel)
    world = request.variant_of.world if request.variant_of else ()
    code = vm.engine.compile([entry_point], request.based, facts=request.facts, world=world)
    return replace(code, lir=())


def _can_be_saved(vm: VirtualMachine) -> bool:
    """Tell whether the initialisers would do the same in the next process, and in silence."""
    engine = vm.engine
    is_chancy = engine.natives.has_drawn or engine.natives.has_read_clock
    is_repeatable = not is_chancy and not engine.initializer.hazards.reported
    return is_repeatable and vm.heap.top <= _MAX_IMAGE_SIZE


def _install(vm: VirtualMachine, artifact: Artifact) -> bool:
    """Make the virtual machine ready for an artifact's code, unless its inputs have changed."""
    meta, inputs = vm.meta, artifact.inputs
    if any(_hash(meta.contents(name)) != known for name, known in inputs.classes.items()):
        return False
    if any(meta.names_in(package) != known for package, known in inputs.packages.items()):
        return False
    meta.asked |= dict.fromkeys(inputs.classes)
    if artifact.image is not None:
        _load_image(vm, artifact.image)
    return vm.sites.adopt(artifact.sites)


def _inputs(meta: MetaAccess) -> Inputs:
    return Inputs({name: _hash(meta.contents(name)) for name in meta.asked}, dict(meta.listed))


def _hash(data: bytes) -> bytes:
    return hashlib.sha256(data).digest()


def _save_image(vm: VirtualMachine) -> Image:
    meta, state = vm.meta, vm.state
    seed_offset = vm.engine.natives.seed_offset
    return Image(meta.defined, meta.hidden, meta.pickle(state.heap), state.engine, seed_offset)


def _load_image(vm: VirtualMachine, image: Image) -> None:
    vm.meta.expect(image.classes)
    for file, provenance in image.hidden[len(vm.meta.hidden) :]:
        vm.meta.define_hidden(file, provenance)
    vm.resume(VMState(vm.meta.unpickle(image.heap), vm.sites, image.engine))
    if image.seed_offset:  # So that each process draws other random numbers.
        vm.heap.write(LONG, image.seed_offset, int.from_bytes(os.urandom(LONG.size)))
