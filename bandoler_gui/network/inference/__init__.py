"""Exact and approximate inference, interventions, prediction and sampling."""

from bandoler_gui.network.inference.marginals import Beliefs, infer

__all__ = ["Beliefs", "infer"]
