"""The item pipeline stage that holds pages until their site's model can label them."""

from adcrawl.pipelines.adc import AdcPipeline, Held
from adcrawl.pipelines.processor import ItemProcessor

__all__ = ["AdcPipeline", "Held", "ItemProcessor"]
