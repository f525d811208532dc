"""QR codes, as addresses that an image can show."""


def qr_code(text: str) -> str:
    import segno

    # Left to itself, segno would write many Chinese names in Shift JIS.
    return segno.make_qr(text, encoding="utf-8").svg_data_uri(scale=8, light="white")
