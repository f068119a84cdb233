"""The shapes of the JSON API."""


def camel_case(name):
    first, *rest = name.split("_")
    return first + "".join(word.title() for word in rest)


class ApiModel:
    def to_json(self):
        return {camel_case(name): value for name, value in vars(self).items()}
