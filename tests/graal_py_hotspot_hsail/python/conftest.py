from tests.support.stand_in_card import cuda, device

__all__ = ["cuda", "device"]
