"""Photos in, records out."""

import os

# Set before either library loads: Hugging Face's client and OpenVINO would otherwise report their use.
os.environ["HF_HUB_DISABLE_TELEMETRY"] = os.environ["OPENVINO_TELEMETRY_OPTOUT"] = "1"
