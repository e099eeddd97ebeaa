import torch
from torch.nn.functional import normalize

from fkg.vision.models.networks import build_network
from fkg.vision.models.siglip import WIDTH


def test_pooling_a_region_is_siglips_own_head_on_those_patches():
    pool, tokens = build_network("pool"), torch.randn(2, 30, WIDTH)
    regions = torch.stack([torch.ones(30), torch.arange(30) < 7]).expand(2, -1, -1)
    expected = torch.stack([pool.head(tokens), pool.head(tokens[:, :7])], dim=1)
    assert torch.allclose(pool(tokens, regions)[0], normalize(expected, dim=-1), atol=1e-5)
