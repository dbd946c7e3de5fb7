"""Makes CLIO known to the Auto classes and to `pipeline`, and makes its code travel with what it saves."""

from transformers import AutoConfig, AutoModel, AutoProcessor
from transformers.pipelines import PIPELINE_REGISTRY

from ..model.configuration_clio import ClioConfig
from ..model.modeling_clio import ClioForEventExtraction
from ..model.pipeline_clio import TASK, EventExtractionPipeline
from ..model.processing_clio import ClioProcessor

AutoConfig.register(ClioConfig.model_type, ClioConfig, exist_ok=True)
AutoModel.register(ClioConfig, ClioForEventExtraction, exist_ok=True)
AutoProcessor.register(ClioConfig, ClioProcessor, exist_ok=True)
PIPELINE_REGISTRY.register_pipeline(TASK, pipeline_class=EventExtractionPipeline, pt_model=AutoModel, type="text")

ClioConfig.register_for_auto_class()
ClioForEventExtraction.register_for_auto_class("AutoModel")
ClioProcessor.register_for_auto_class()

__all__ = ["ClioConfig", "ClioForEventExtraction", "ClioProcessor", "EventExtractionPipeline"]
