from hypothesis import given
from hypothesis import strategies as st

from domain.accounting.general_ledger import chart_account, is_journal_name
from domain.ids import id_key, tidy


@given(st.lists(st.text("aAbeK1 -:;éß龍①\u212a\u0301\n", max_size=3)))
def test_any_tables_get_valid_and_distinct_accounts(names):
    tables = {id_key(name): tidy(name) for name in names if tidy(name)}.values()
    accounts = {chart_account("Assets:Tray", table, {}).name for table in tables}
    assert len(accounts) == len(tables)
    assert all(is_journal_name(name) and name.count(":") == 2 for name in accounts)
