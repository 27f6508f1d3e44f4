"""A model keeps the fields that it names. A SecretStr prints as stars."""
from dataclasses import _fields


class ValidationError(ValueError, _outside()): pass


class Field:
    def __init__(self, default=None, default_factory=None, alias=None, validation_alias=None, repr=True, exclude=False, **named):
        self.make, self.alias, self.is_shown = default_factory or (lambda: default), alias or validation_alias, repr and not exclude


class SecretStr:
    def __init__(self, value):
        self.get_secret_value = lambda: value

    def __str__(self):
        return "**********"

    __repr__ = __str__


SettingsConfigDict = ConfigDict = dict


class BaseModel(_outside()):
    def __init__(self, **named):
        self._shown = []
        for name, kind in _fields(type(self)).items():
            default = _get(type(self), name) if _has(type(self), name) else None
            field = default if _isKnown(default) and _isInstance(default, Field) else Field(default if _isKnown(default) else None)
            value = self._given(named, field.alias or name, field)
            _set(self, name, SecretStr(value) if "SecretStr" in kind and not (_isKnown(value) and _isInstance(value, SecretStr)) else value)
            if field.is_shown:
                self._shown.append(name)

    def _given(self, named, name, field):
        return named.get(name, field.make())

    @classmethod
    def model_validate(cls, fields, **named):
        return cls(**fields)

    @classmethod
    def model_validate_json(cls, text, **named):
        return cls(**_parse(text))

    def model_dump(self, exclude=(), include=None, **named):
        return {name: _get(self, name) for name in include or self._shown if name not in exclude}

    def model_dump_json(self, **named):
        return repr(self.model_dump(**named))

    def __repr__(self):
        return self.model_dump_json()

    dict, json, parse_obj = model_dump, model_dump_json, model_validate


class BaseSettings(BaseModel):
    model_config = {}

    def _given(self, named, name, field):
        return named.get(name, _environment.get((self.model_config.get("env_prefix", "") + name).upper(), field.make()))


def field_validator(*given, **named):
    return lambda function: function


model_validator = validator = field_validator
