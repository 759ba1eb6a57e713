use crate::harness::Folder;

#[tokio::test]
async fn a_mistake_in_next_is_named_and_a_loop_is_refused() {
    for (one, two, remedy) in [
        ("{ flow = 'two' }", "", "since a verdict such as Forged is a success too"),
        ("{ when = 'true', flow = 'tow' }", "", "there is no [flows.tow]; did you mean `two`?"),
        ("{ when = 'true', flow = 'one' }", "", "a loop, one → one"),
        ("{ when = 'true', flow = 'two' }", "{ when = 'false', flow = 'one' }", "a loop, two → one → two"),
        ("{ when = 'reslt.ok', flow = 'two' }", "", "did you mean `result`?"),
        ("{ when = 'true', flow = 'two', inptu = 'input' }", "", "did you mean `input`?"),
        ("{ when = 'true', flow = 'two', input = 'reslt' }", "", "did you mean `result`?"),
        ("{ when = 'true', flow = 'two', input.name = '{{ reslt.name }}' }", "", "did you mean `result`?"),
        ("{ when = 'true', flow = 'two', input.name = 'result.name | lowr' }", "", "there is no filter `lowr`"),
        ("{ when = 'true', flow = 'two', input.name = 'reslt.name' }", "", "did you mean `result`?"),
        ("{ when = 'true', flow = 'two', input.key = '{{ secrets.key }}' }", "", "only requests see secrets"),
    ] {
        let config = format!(
            "vendors.a = {{ base_url = 'http://127.0.0.1:9', submit.path = '/' }}
             flows.one = {{ vendors = ['a'], safe_to_repeat = true, next = [{one}] }}
             flows.two = {{ vendors = ['a'], safe_to_repeat = true, next = [{two}] }}"
        );
        Folder::on_sqlite(&config).cli(&["check"]).await.assert_refused(remedy);
    }
}
