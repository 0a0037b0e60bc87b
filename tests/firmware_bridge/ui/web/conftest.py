from support.phone_pages import phone, phones  # noqa: F401
