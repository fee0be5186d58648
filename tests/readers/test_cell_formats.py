import pytest
from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH

from corpusmill.readers.cell_formats import LOCAL_FORMATS, display

MOMENT = 45717.5868055556  # Saturday 1 March 2025, 14:05


@pytest.mark.parametrize(
    ("value", "code", "shown"),
    [
        (0.1 + 0.2, "General", "0.3"),
        (13900001111.0, "General", "13900001111"),
        (True, "General", "TRUE"),
        (-3, "@", "-3"),
        (2.675, "0.00", "2.68"),
        (1.5, "0.0##", "1.5"),
        (0.5, "#.00", ".50"),
        (42, "00000", "00042"),
        (5550123, "000-0000", "555-0123"),
        (0.125, "0%", "13%"),
        (1234567, '#,##0.0,"千"', "1,234.6千"),
        (123456, '0\\.0,"万"', "12.3万"),
        (123456, '0!.0,"万"', "12.3万"),
        (-1200, "#,##0_);(#,##0)", "(1,200)"),
        (-1200, "0;[Red]0", "-1200"),
        (-5, '"¥"0.00;"¥"\\-0.00', "¥-5.00"),
        (0, '_ * #,##0.00_ ;_ * \\-#,##0.00_ ;_ * "-"??_ ;_ @_ ', "-"),
        (9.5, "[$€-407]0.00", "€9.50"),
        (3, 'General"台"', "3台"),
        (1, '[=1]"是";[=0]"否";General', "是"),
        (12345, "0.00E+00", "1.23E+04"),
        (1.25, "# ?/?", "1 1/4"),
        (MOMENT, LOCAL_FORMATS[31], "2025年3月1日"),
        (MOMENT, LOCAL_FORMATS[55], "下午2时05分"),
        (MOMENT, "yyyy/mm/dd hh:mm:ss;@", "2025/03/01 14:05:00"),
        (MOMENT, "ddd, d mmm yy h:mm AM/PM", "Sat, 1 Mar 25 2:05 PM"),
        (MOMENT, "[$-804]aaaa", "星期六"),
        (1.5, "[h]:mm", "36:00"),
        (1e12, "yyyy-mm-dd", "1000000000000"),
    ],
)
def test_display(value, code, shown):
    assert display(value, code, WINDOWS_EPOCH) == shown


def test_dates_counted_from_1904():
    assert display(MOMENT - 1462, "yyyy-mm-dd", MAC_EPOCH) == "2025-03-01"
