def test_no_response_key_has_an_underscore(responses):
    assert [key for response in responses for key in response if "_" in key] == []
