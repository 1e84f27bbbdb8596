def test_the_server_sets_again_the_choices_that_a_script_made_and_no_others(client):
    assert not client.get("/preferences/").cookies
    client.cookies.load({"django_language": "fr", "paravent_theme": "plaid", "other": "x"})
    answer = client.get("/preferences/")
    assert {name: cookie.value for name, cookie in answer.cookies.items()} == {"django_language": "fr"}
    assert answer.cookies["django_language"]["max-age"] > 365 * 24 * 3600
    assert "no-store" in answer["Cache-Control"]
