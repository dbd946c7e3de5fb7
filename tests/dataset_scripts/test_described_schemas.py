from importlib.resources import files

import pytest
import yaml

from modeling_clio.model.schema_clio import EventSchema


def packaged(name):
    return EventSchema.from_dict(yaml.safe_load((files("modeling_clio.configuration") / "schemas" / name).read_text()))


def test_described_schemas_keep_the_released_names_and_order():
    assert list(packaged("wikievents-described.yaml").names.items()) == list(packaged("wikievents.json").names.items())


@pytest.mark.parametrize("name", ["company-news", "disasters", "courts", "politics", "wikievents-described"])
def test_every_type_and_role_is_described(name):
    for event_type in packaged(f"{name}.yaml").types:
        assert event_type.description and len(event_type.examples) >= 4
        assert all(role.description and role.name != "Time" for role in event_type.roles)
