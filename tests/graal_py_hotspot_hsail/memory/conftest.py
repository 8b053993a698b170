from tests.support.stand_in_card import cuda

__all__ = ["cuda"]
