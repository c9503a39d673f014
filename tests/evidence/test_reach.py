def test_neither_a_removed_document_nor_another_case_s_is_found_or_quoted(no_models, workbench, add_text):
    secret = "The supplier keeps its ledgers in Reykjavik."
    document = add_text(secret, "terms.md", case="A")
    add_text("The supplier keeps bees.", "terms.md", case="B")

    def found(case):
        passages = [hit.text for hit in workbench.search("supplier ledgers", case=case).hits]
        claims = [hit.claim.text for hit in workbench.indexes.search_claims("supplier ledgers", case=case).hits]
        [quote] = workbench.verify([f"It says “{secret}”"], case=case).claims[0].quotes
        return secret in passages, secret in claims, quote.status == "bound"

    assert (found("A"), found("B")) == ((True,) * 3, (False,) * 3)
    workbench.remove(document.id)
    assert found("A") == (False,) * 3
