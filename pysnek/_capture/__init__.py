"""Captures functions and inputs, with all that they reach, as steps that patches/_unpacking.py follows."""

from .generators import take_streams
from .inputs import Cargo, pack_inputs
from .shipment import Shipment, capture

__all__ = ["Cargo", "Shipment", "capture", "pack_inputs", "take_streams"]
