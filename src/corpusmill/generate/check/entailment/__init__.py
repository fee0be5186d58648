"""A pretrained entailment model, adapted to mark the clauses of a text that its source does not bear out."""

MODEL = "MoritzLaurer/mDeBERTa-v3-base-mnli-xnli"
REVISION = "8adb042d524ecd5c26d3e3ba0e3fbcf7e2d0864c"  # the adapter fits these weights only
